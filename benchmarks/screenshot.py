"""Make the README's picture from the running dashboard."""

from tests.browser.driver import ROOT, chromium, server, visit


def main() -> None:
    with server() as (address, _), chromium() as browser:
        visit(browser, address, device_scale_factor=1.5).screenshot(path=ROOT / "docs" / "explore.png")


if __name__ == "__main__":
    main()
