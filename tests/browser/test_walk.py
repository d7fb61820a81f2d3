from tests.browser.walk import START, Walk


def test_a_hasty_hand_meets_no_error_and_gets_the_files_that_it_saw(visit):
    walk = Walk(visit(START), seed=1, has_touch=False)
    walk.take(20)
    assert walk.n_downloads
