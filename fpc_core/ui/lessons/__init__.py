"""The lessons, in order, under the names that their links use."""

from fpc_core.ui.lessons import basics, honesty, support

LESSONS = {
    "train-test": basics.TRAIN_TEST,
    "xor": basics.XOR,
    "gain": basics.GAIN,
    "bound": support.BOUND,
    "min-support": support.MIN_SUPPORT,
    "redundancy": honesty.REDUNDANCY,
    "overfitting": honesty.OVERFITTING,
    "leakage": honesty.LEAKAGE,
}
