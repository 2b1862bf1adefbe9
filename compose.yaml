# A server:     GAMENIGHT_ADVERTISE=192.168.1.20 docker compose up --detach --wait
# A load test:  docker compose run --rm load
name: gamenight

x-gamenight: &gamenight
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  ulimits:
    nofile: 65536

services:
  server:
    <<: *gamenight
    restart: unless-stopped
    ports:
      - ${GAMENIGHT_PORT:-2121}:${GAMENIGHT_PORT:-2121}
    volumes:
      - data:/data
      - ./certs:/certs:ro
    environment: # those without a value are passed on from the shell or .env, if set there
      GAMENIGHT_PORT: ${GAMENIGHT_PORT:-2121}
      GAMENIGHT_ADVERTISE:
      GAMENIGHT_PASSWORD:
      GAMENIGHT_TLS_CERT:
      GAMENIGHT_TLS_KEY:
      GAMENIGHT_NO_WEB:
      GAMENIGHT_NO_SSH:
      GAMENIGHT_ALLOW_ORIGIN:
      GAMENIGHT_MAX_CONNECTIONS:
      GAMENIGHT_MAX_ROOMS:
      GAMENIGHT_MAX_SPECTATORS:

  load:
    <<: *gamenight
    profiles: [load]
    # No depends_on: that would recreate a running server with this command's variables.
    healthcheck:
      disable: true
    user: ${LOAD_USER:-1000:1000} # must be able to write to ./reports
    volumes:
      - ./reports:/reports
      - ./certs:/certs:ro
    environment:
      GAMENIGHT_HOME: /tmp/gamenight
      GAMENIGHT_PASSWORD:
      GAMENIGHT_TLS_CA:
      GAMENIGHT_GUESTS:
      GAMENIGHT_RAMP:
    command:
      - load
      - ${LOAD_ADDRESS:-server:${GAMENIGHT_PORT:-2121}}
      - --game=${GAMENIGHT_GAME:-all}
      - --clients=${GAMENIGHT_CLIENTS:-200}
      - --seconds=${GAMENIGHT_SECONDS:-30}
      - --json=/reports/load.json

volumes:
  data:
