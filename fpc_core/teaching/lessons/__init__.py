"""One file a lesson, with its claim, its numbers and its figure. Links use these names."""

from fpc_core.teaching.lessons import (
    bound,
    gain,
    leakage,
    min_support,
    overfitting,
    redundancy,
    sequence_motifs,
    testing,
    xor,
)

LESSONS = {
    "train-test": testing.LESSON,
    "xor": xor.LESSON,
    "gain": gain.LESSON,
    "bound": bound.LESSON,
    "min-support": min_support.LESSON,
    "redundancy": redundancy.LESSON,
    "overfitting": overfitting.LESSON,
    "leakage": leakage.LESSON,
    "motifs": sequence_motifs.LESSON,
}
