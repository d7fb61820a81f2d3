"""The controls that every page shares: the data, min support and δ."""

import streamlit as st

from fpc_core.data.guessing.roles import natural_role
from fpc_core.data.guessing.target import suggest_target_cuts
from fpc_core.data.overrides import CONTROLS
from fpc_core.data.parsing.values import category_label
from fpc_core.data.samples import sample_info, sample_names
from fpc_core.data.table import Table
from fpc_core.messages.wording import listing
from fpc_core.patterns.threshold import rows_needed
from fpc_core.settings.learning import Settings, support_text
from fpc_core.settings.table import TableSettings
from fpc_core.settings.text import read_number, read_numbers, setting_text
from fpc_core.ui import launch, navigation, text
from fpc_core.ui.panels import advanced
from fpc_core.ui.state import steps
from fpc_core.ui.state.controls import button, control, file_drop, offer_refused
from fpc_core.ui.state.groups import change_settings, chosen, usual_settings
from fpc_core.ui.state.view import SERVED, UPLOAD, current, is_file, open_data
from fpc_core.ui.state.visitor import KEPT_HOURS, visitor
from fpc_core.ui.state.workspace import Loaded, in_force, loaded

_SUPPORT, _DELTA = (Settings.declared()[name] for name in ("min_support", "delta"))


def draw(with_sliders: bool) -> None:
    st.markdown("**FPC Explorer**")
    with st.container():
        _data_choice()
    with st.container():
        with st.spinner("Reading the data…"):
            found = loaded()
        if found.table and (current().table.target or is_file(current().data)):
            target_choice(found, found.table)
        _unmet(found)
    with st.container():
        if with_sliders:
            sliders()
    with st.container():
        if found.work:
            advanced.judging(found.work)
    advanced.draw()


def sliders() -> None:
    settings = chosen(usual_settings())
    _min_support(settings, loaded())
    control(
        st.select_slider,
        "δ (times to cover each row)",
        "delta",
        settings.delta,
        lambda moved: change_settings(delta=moved),
        {stop: str(stop) for stop in sorted({*_DELTA.values.offered, settings.delta})},
        help=_DELTA.help,
    )


def _data_choice() -> None:
    data = current().data
    titles = {key: key.removeprefix(UPLOAD) for key in visitor().uploads}
    if launch.opening and not launch.opening[0].is_sample:
        titles[SERVED] = launch.opening[0].name
    titles |= {name: name for name in sample_names()}
    titles.setdefault(data, "(a file to upload)" if is_file(data) else data)
    hint = "Each table keeps its own target, roles, cuts and model." if is_file(data) else _about(data)
    control(st.selectbox, "Data", "data", data, open_data, titles, help=hint)
    file_drop(
        "Or drop your own table",
        steps.TABLE_DROP,
        steps.take_table,
        help="CSV, TSV, Excel, Parquet, ARFF, KEEL, Orange or baskets. Other visitors never see it. "
        f"It is kept for this browser until {KEPT_HOURS} hours after you last used it.",
    )
    hint = "Choose its target, or how it is read. Your other tables stay."
    if refused := offer_refused(steps.TABLE_DROP, hint):
        steps.open_refused(refused)
        navigation.go_to("data")


def _about(name: str) -> str:
    info = sample_info(name)
    return f"**{info.title}.** {text.literal(info.description)} {text.literal(info.credit)}"


def target_choice(found: Loaded, table: Table) -> None:
    own, names = in_force().table, list(table.frame.columns)
    target, cuts = found.data.target if found.data else own.target, own.target_cuts or ()
    control(
        st.selectbox,
        CONTROLS["target"],
        "target",
        target,
        steps.choose_target,
        {name: name for name in names},
        help="The column whose values are the classes.",
    )
    if not target or natural_role(table.frame[target]) != "numeric":
        return
    if table.frame[target].nunique() <= 2 and not cuts:
        return

    def split(at: tuple[float, ...]) -> None:
        steps.try_choosing(TableSettings(), target=target, target_cuts=at)

    control(
        st.text_input,
        CONTROLS["target_cuts"],
        "target_cuts",
        ", ".join(map(category_label, cuts)),
        lambda typed: split(read_numbers(typed)),
        placeholder="no split: a class for each value",
        help="One or more numbers. A value on a cut is in the class above it.",
    )
    if not cuts and (offer := tuple(suggest_target_cuts(table.frame[target]))):
        button(f"Split at {category_label(offer[0])}", "target_cuts", split, offer)


def _unmet(found: Loaded) -> None:
    if found.opened and found.table and (absent := found.opened.absent):
        text.warning(f"This table has no column {listing(absent)}. Your choices there wait unused.")
    if found.opened and (name := current().split.test) and not found.opened.test_file:
        text.warning(f"This view was tested on {name}. Until you drop it on Data, it is cross-validated.")


def _min_support(settings: Settings, found: Loaded) -> None:
    sizes = found.study.whole.class_counts.tolist() if found.study else []
    # As text, one row and 100% stay apart.
    values = {setting_text(value): value for value in (*_SUPPORT.values.offered, settings.min_support)}
    n_rows = sum(sizes) or 1000
    in_order = sorted(values, key=lambda name: values[name] / (n_rows if name.isdecimal() else 1))
    control(
        st.select_slider,
        "Min support",
        "min_support",
        setting_text(settings.min_support),
        lambda typed: change_settings(min_support=read_number(typed)),
        {name: support_text(values[name]) for name in in_order},
        help=_SUPPORT.help,
    )
    needs = sorted(
        {rows_needed(settings.min_support, size) for size in (sizes if settings.per_class else [n_rows])}
    )
    if sizes:
        rows = f"{needs[0]:,}" + f" to {needs[-1]:,}" * (len(needs) > 1)
        st.caption(
            f"That is {rows} row{'s' * (needs[-1] > 1)} "
            + ("within one class." if settings.per_class else f"of {n_rows:,}.")
        )
