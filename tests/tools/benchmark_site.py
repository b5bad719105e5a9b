"""Time `1+1` in "Try anything", on today's site and on the last release's, in turns.

It needs what `tests/browser` does, and the `peers` extra. The time is from the click to the answer,
by the page's own clock, as a browser does not tell its processor time.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmark import RELEASE, TRICKFOLD, now_and_released
from playwright.sync_api import sync_playwright

from sites import CHROMIUM, NODE_MODULES, Host, serving

TIMED = """async () => {
  const trial = document.querySelector("article:not([hidden]) .try");
  trial.querySelector(".CodeMirror").CodeMirror.setValue("1+1");
  const [began, output] = [performance.now(), trial.querySelector(".output")];
  trial.querySelector(".run").click();
  while (output.textContent !== "2") await new Promise((resume) => setTimeout(resume));
  return performance.now() - began;
}"""


class ModernHost(Host):
    guess_type = Host.__base__.guess_type


def main(folder):
    for place, name in enumerate(("now", "then")):
        site = "site", "tutorial", Path(folder, name), "--copy-from", NODE_MODULES
        now_and_released(*TRICKFOLD, *site)[place]()
    with serving(folder, ModernHost) as host, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        pages = {name: browser.new_page() for name in ("now", "then")}
        for name, page in pages.items():
            page.goto(f"{host}/{name}/#1-values")
            page.wait_for_selector(".try .CodeMirror")
            page.evaluate(TIMED)  # which waits for Python to start
        rounds = [[page.evaluate(TIMED) for page in pages.values()] for _ in range(9)]
    now, then = map(median, zip(*rounds, strict=True))
    print(f"1+1: {now:.0f} ms, {now / then:.3f}× the time of {RELEASE}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(scratch)
