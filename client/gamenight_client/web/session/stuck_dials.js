// After a resume on iOS 26, new sockets can stay CONNECTING until the page is reloaded, although
// HTTP works (WebKit bug 308073).

const HEALTH_CHECK_MS = 3000;
const RELOADED = "gamenight reloaded";

export class StuckDials {
  #serverAnswered = false;

  /** One stuck dial may be bad Wi-Fi, so it takes one between two health checks that pass. */
  async noteStuck() {
    const answers = await serverAnswers();
    if (answers && this.#serverAnswered) reloadOnce();
    this.#serverAnswered = answers;
  }

  noteOpened() {
    this.#serverAnswered = false;
    try {
      sessionStorage.removeItem(RELOADED);
    } catch {
      // Storage is blocked, so there is no mark to remove.
    }
  }
}

const serverAnswers = () =>
  fetch("healthz", { cache: "no-store", signal: AbortSignal.timeout(HEALTH_CHECK_MS) }).then(
    ({ ok }) => ok,
    () => false,
  );

/** The mark outlasts the reload, so there is no second one until a socket has opened. */
function reloadOnce() {
  try {
    if (sessionStorage.getItem(RELOADED)) return;
    sessionStorage.setItem(RELOADED, "yes");
    location.reload();
  } catch {
    // Without storage a reload could loop, and would forget who the player is.
  }
}
