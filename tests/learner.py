"""A learner in a real browser."""

import os
import shutil

from axe_playwright_python.sync_playwright import Axe

LAPTOP, PHONE = (1366, 768), (390, 844)
HOW_TO_GET_ONE = (
    "No Chromium found. Install one (apt install chromium), or set UMAP_LAB_CHROMIUM to its path."
)
# The page stands in a shadow root. Scripts reach it as `lab`, and its elements through `lab.root`.
FIND_LAB = """Object.defineProperty(window, 'lab', { configurable: true,
    get: () => document.querySelector('#lab > *')?.shadowRoot?.querySelector('.lab')?.lab })"""
SETTLED = "lab?.settled && lab.plots.drawn && lab.sliders.drawn"
CLIPPED = """() => [document.documentElement,
        ...(lab?.root.querySelectorAll('#guide, #tabs, #controls, #views > *') ?? [])]
    .map(box => [box.id || 'page', box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight])
    .filter(([, wider, taller]) => wider > 1 || (innerWidth >= 1200 && taller > 1))"""


def find_chromium():
    names = [os.environ.get("UMAP_LAB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    return playwright.chromium.launch(executable_path=find_chromium(), args=quiet)


class Learner:
    """One browser profile. `complaints` collects console errors and warnings, and requests to other hosts."""

    def __init__(self, browser, url, size=LAPTOP, **options):
        self.url, self.complaints = url, []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.context.set_default_timeout(30_000)
        self.context.add_init_script(FIND_LAB)
        self.page = page = self.context.new_page()
        page.on(
            "console", lambda line: line.type in ("error", "warning") and self.complaints.append(line.text)
        )
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        local = ("http://127.0.0.1:", "http://localhost:", "blob:", "data:")
        page.on(
            "request", lambda request: request.url.startswith(local) or self.complaints.append(request.url)
        )

    def open(self, link=""):
        self.page.goto(link if link.startswith("http") else self.url + link)
        return self.settle()

    def settle(self):
        self.page.wait_for_function(f"() => {SETTLED}")
        return self

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def set(self, label, value):
        """Type into a slider's number field."""
        field = self.page.get_by_role("spinbutton", name=f"{label} value", exact=True)
        field.fill(str(value))
        field.press("Enter")
        return self.settle()

    def choose(self, position):
        self.page.locator(".choices button").nth(position).click()
        return self.settle()

    @property
    def status(self):
        return self.page.get_by_role("status").inner_text()

    @property
    def message(self):
        return self.page.locator("#message").text_content()

    def text(self, region):
        return self.page.locator(f"#{region}").inner_text()

    def axe(self):
        violations = Axe().run(self.page).response["violations"]
        return [(rule["id"], [node["html"][:120] for node in rule["nodes"][:3]]) for rule in violations]

    def clipped(self):
        """What scrolls sideways at any size, or at all on a laptop."""
        return self.page.evaluate(CLIPPED)
