FROM python:3.14-slim AS build
RUN pip install --no-cache-dir "uv>=0.9,<1"
ENV UV_PROJECT_ENVIRONMENT=/opt/gamenight UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies have a layer of their own, which outlives changes to the code.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.14-slim
RUN useradd --uid 1000 --create-home gamenight && install -d -o gamenight -g gamenight /data
COPY --from=build /opt/gamenight /opt/gamenight
# `container` tells the server not to offer friends the container's own address.
ENV PATH=/opt/gamenight/bin:$PATH GAMENIGHT_HOME=/data container=oci
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 2121
HEALTHCHECK --interval=5s --timeout=5s --start-period=20s CMD ["python", "-m", "gamenight.hosting.health"]
ENTRYPOINT ["gamenight"]
CMD ["host"]
