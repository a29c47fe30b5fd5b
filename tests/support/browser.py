"""Opening the pages that we write in the machine's own Chromium."""

from contextlib import contextmanager

from support.needs import need_tool

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@contextmanager
def chromium():
    """A headless browser. Starting one is slow, so share it in a module-scoped fixture."""
    from playwright.sync_api import sync_playwright

    executable = need_tool("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def opened(browser, path, **settings):
    """The Playwright page for the file at `path`.

    Leaving it asserts that the page asked for nothing else, raised no error and opened no dialog.
    """
    address, troubles = path.resolve().as_uri(), []
    context = browser.new_context(offline=True, **settings)
    page = context.new_page()
    page.on("request", lambda request: request.url != address and troubles.append(request.url))
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    try:
        page.goto(address)
        yield page
        assert troubles == []
    finally:
        context.close()
