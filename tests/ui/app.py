"""The dashboard with no browser."""

import time

from streamlit.testing.v1 import AppTest

from fpc_core.runtime.paths import APP_ROOT
from fpc_core.ui.launch import ENTRY


def finish(app):
    app.run()
    while running := list(app.session_state["page_work"].unfinished().values()):
        running[0].ended.wait()
        app.run()
    # A job may have ended just after its page was drawn.
    if app.get("progress"):
        time.sleep(0.05)
        return finish(app)
    assert not app.exception
    return app


def open_page(page="data", **link):
    app = AppTest.from_file(str(ENTRY), default_timeout=120)
    app.query_params.update({"data": "table-3-1-2-4"} | link)
    return go_to(app.run(), page)


def go_to(app, page):
    return finish(app.switch_page(str(APP_ROOT / "pages" / f"{page}.py")))


def named(widgets, label):
    return next(found for found in widgets if found.label.startswith(label))


def put(app, widgets, label, value):
    return finish(named(app.get(widgets), label).set_value(value).run())


def press(app, label):
    return finish(named(app.button, label).click().run())


def drop(app, label, name, content):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    return put(app, "file_uploader", label, (name, content, "text/csv"))


def with_table(content, page="data", **link):
    app = drop(open_page(), "Or drop", "table.csv", content)
    return go_to(choosing(app, **link), page)


def choosing(app, **link):
    app.session_state["view"] = app.session_state["view"].with_texts(link)
    return app


def words(app):
    """All the text of the page."""
    shown = [
        part.value for kind in ("markdown", "caption", "text", "warning", "info") for part in app.get(kind)
    ]
    return " ".join([*shown, *(part.proto.body for part in app.get("html"))])
