import json

import pytest

from fpc_core import Study, load_sample
from fpc_core.teaching.scenes import basics, mined


def on(scene, name):
    return scene(name, Study(*load_sample(name), folds=2))


@pytest.mark.parametrize(
    "make",
    [
        basics.Testing,
        basics.Gain,
        basics.Bound,
        lambda: on(mined.MinSupport, "vote"),
        lambda: on(mined.Redundancy, "zoo"),
        lambda: on(mined.Overfitting, "monks-1"),
        lambda: on(mined.Leakage, "vote-shuffled-1"),
    ],
)
def test_a_scene_has_a_frame_at_both_ends_of_its_controls(make):
    scene = make()
    ends = [tuple(end % len(control.values) for control in scene.controls) for end in (0, -1)]
    frames = [vars(scene.frame(*scene.values(at))) for at in ends]
    assert frames[0] != frames[1] and len(frames[1]["layers"]) == len(scene.panels())
    json.dumps([frames, scene.panels()], allow_nan=False)
    load_sample(scene.example(*scene.values(ends[1]))[0])


def test_frames_are_made_for_every_move_of_one_control():
    frames = basics.Testing().work_out((5, 1))["frames"]
    assert set(frames) == {*(f"{years},1" for years in range(7)), "5,0"}
    assert frames["5,1"]["headings"] == ["6 of 6 training rows right", "4 of 6 test rows right"]
