import numpy as np
import pandas as pd
import pytest

from fpc_core import FPCError, prepare, read_table
from fpc_core.data.parsing.notation import Notation, TableNotation
from fpc_core.data.sequences.steps import MAX_STEPS
from fpc_core.items.inputs import with_roles
from fpc_core.items.kinds.sequence import Sequential
from fpc_core.items.recipe import Recipe

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
CARS = "Mercedes Chevrolet Maserati Cadillac Chrysler Plymouth Mitsubishi Volkswagen Lamborghini Studebaker"
TEAMS = "Finance Marketing Engineering Research Training Facilities Strategy Analytics Management Retail"


def strings(letters, length, joint="", n_rows=40):
    return [joint.join(row) for row in np.random.default_rng(0).choice(list(letters), (n_rows, length))]


def steps_of(cells):
    column = pd.Series(cells, name="s")
    found = Sequential.learn("s", column, Notation(), Recipe())[0].read(column)
    return [[[found.names[event] for event in step] for step in found.row(at)] for at in range(len(found))]


@pytest.mark.parametrize(
    "cell",
    [
        *("log in > cart > pay", "log in->cart->pay", "log in → cart ⇒ pay", "log in >> cart >> pay >>"),
        *("log in; cart; pay", "log in, cart,pay", "log in|cart|pay", "['log in', 'cart', 'pay']"),
        *(["log in", "cart", "pay"], ("log in", "cart", "pay"), np.array(["log in", "cart", "pay"])),
    ],
    ids=str,
)
def test_every_way_to_write_steps_reads_alike(cell):
    assert steps_of([cell, None, cell]) == [
        [["log in"], ["cart"], ["pay"]],
        [],
        [["log in"], ["cart"], ["pay"]],
    ]


@pytest.mark.parametrize(
    "cell",
    ["b + a > c", "[['b', 'a'], ['c']]", '[["b", "a"], "c"]', [["b", "a"], ["c"]], [{"a", "b"}, "c"]],
)
def test_a_step_of_several_events(cell):
    assert steps_of([cell, cell])[0] == [["a", "b"], ["c"]]


def test_letter_case_and_blocks_do_not_count():
    assert steps_of(["acgtacgtac gt", "ACGTACGTACGT"]) == [[[letter] for letter in "ACGT" * 3]] * 2
    assert steps_of(["Cart > Cart", "cart", "N/A", "[]"]) == [[["Cart"], ["Cart"]], [["Cart"]], [], []]


@pytest.mark.parametrize(
    ("cells", "is_sequence"),
    [
        (strings("acgt", 20), True),
        (strings(AMINO_ACIDS, 9), True),
        (strings(["home", "cart", "help desk", "pay"], 5, " > "), True),
        (strings("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 12), False),
        (strings("0123456789abcdef", 16), False),
        ([f"Shop > aisle {at % 4} > shelf {at}" for at in range(40)], False),
        ([f"<b>{at}</b> a <i>b</i> {at % 3}" for at in range(40)], False),
        ([f">{at}K" for at in range(40)], False),
        (
            CARS.split(),
            False,
        ),
        (
            TEAMS.split() * 9,
            False,
        ),
    ],
)
def test_what_is_a_sequence_by_default(cells, is_sequence):
    frame = with_roles(pd.DataFrame({"s": cells, "x": 0.5}), None)
    assert (TableNotation.of(frame).roles.get("s") == "sequence") == is_sequence


@pytest.mark.parametrize(
    "cell", ["ACGT" * (MAX_STEPS // 4) + "A", "a>" * MAX_STEPS + "b"], ids=["letters", "steps"]
)
def test_a_sequence_past_the_limit_is_refused(cell):
    with pytest.raises(FPCError, match="50,001 steps, over the limit of 50,000"):
        steps_of([cell])


@pytest.mark.parametrize(
    "header",
    [
        "s{at} {label}",
        "s{at}|{label}|training",
        "{label}_{at}",
        "s{at}_{label}",
        "s{at} len=8 class={label}",
        "{label}",
    ],
)
def test_fasta_takes_the_class_from_the_header(header):
    labels = ["pos", "neg"] * 4
    text = "".join(
        f">{header.format(at=at, label=own)}\r\nACGT\r\nac{'gt'[at % 2]}A\r\n\r\n"
        for at, own in enumerate(labels)
    )
    data = prepare(read_table(f"; a remark\n{text}".encode()))
    assert data.y.tolist() == labels
    assert data.X.to_dict("list") == {"sequence": ["ACGTacgA", "ACGTactA"] * 4}


def test_a_table_whose_first_name_starts_like_a_header_is_no_fasta():
    assert read_table(b">5,b\nyes,no\nno,no\n").frame.shape == (2, 2)


def test_spmf():
    table = read_table(
        b"@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n# a remark\n1 2 -1 3 -1 -2\n<0> 3 -1 <4> 1 -1 -2\n"
    )
    assert table.original.to_dict("list") == {"sequence": ["tea + 2 > 3", "3 > tea"]}
    table = read_table(b"2 1 -1 3 4 -1 -2\n1 5 -1 -2\n")
    assert table.original.to_dict("list") == {"sequence": ["1 > 3 + 4", "5"], "class": ["2", "1"]}
    assert read_table(b"+ 1 -1 -2\n- 5 -1 -2\n").frame["class"].tolist() == ["+", "-"]
    assert read_table(b"2 1 -1 -2\n1 5 -1 -2\n", format="spmf").original["sequence"][0] == "2 + 1"
    with pytest.raises(FPCError, match="Line 2 is no SPMF"):
        read_table(b"1 -1 2 -1 -2\n1 -1 2\n")


LOG = b"""Case ID,Activity,Timestamp,by,won
7,pay,02/01/2024 09:00,ann,yes
8,look,13/12/2023 10:00,bob,
7,look,31/12/2023 09:00,bob,
8,sum > 5,14/12/2023 10:00,ann,no
8,ask,14/12/2023 10:00,ann,
"""


def test_an_event_log_becomes_a_sequence_for_each_case_in_true_time_order():
    for log in (LOG, LOG.replace(b"sum > 5", b"sum")):
        data, last = prepare(read_table(log)), "sum > 5" if b">" in log else "sum"
        assert (list(data.X), data.y.tolist()) == (["Activity"], ["yes", "no"])
        assert steps_of(data.X["Activity"]) == [[["look"], ["pay"]], [["look"], ["ask", last]]]
    assert read_table(log, case="case id", step="activity").original["Activity"].tolist() == [
        "pay > look",
        "look > sum > ask",
    ]
    assert len(read_table(LOG, format="csv").frame) == 5
    assert len(read_table(LOG.replace(b"bob,\n", b"bob,maybe\n")).frame) == 5, (
        "the lines have their own class"
    )
    with pytest.raises(FPCError, match="no time in 1 line, such as “soon”"):
        read_table(LOG.replace(b"31/12/2023 09:00", b"soon"))


def test_codes_beside_peptides_are_no_labels_and_a_lone_chain_has_windows_on_request():
    codes = [f"{at:09}" for at in range(40)]
    table = pd.DataFrame({"peptide": strings(AMINO_ACIDS, 9), "code": codes, "binds": ["yes", "no"] * 20})
    assert len(read_table(table.to_csv(index=False).encode()).frame) == 40
    assert read_table(b"id,chain\n1,KAY\n", window=3).original["window"].tolist() == ["-KA", "KAY", "AY-"]


def test_chains_with_a_label_for_each_letter_become_windows():
    rows = "".join(
        f"p{at},{chain},{'H' * 9}{'-' * 11}\n" for at, chain in enumerate(strings(AMINO_ACIDS, 20, n_rows=3))
    )
    data, first = (
        prepare(read_table(f"name,seq,dssp\n{rows}".encode(), window=5)),
        strings(AMINO_ACIDS, 20)[0],
    )
    assert data.X["window"][:3].tolist() == [f"--{first[:3]}", f"-{first[:4]}", first[:5]]
    assert data.y.tolist() == [*"H" * 9, *"-" * 11] * 3
    assert data.X["sequence_id"].tolist() == [1] * 20 + [2] * 20 + [3] * 20
    assert read_table(f"name,seq,dssp\n{rows}".encode()).options["window"] == 13
    assert read_table(b"# two chains\n<>\nG _\nV e\n<>\nA h\nend\n", window=3).original[
        "window"
    ].tolist() == ["-GV", "GV-", "-A-"]
