"""A user's own conditions as a pattern."""

from collections.abc import Iterable

from fpc_core.evaluation.learning_set import LearningSet
from fpc_core.items.condition_parser import ItemReader, read_conditions
from fpc_core.patterns.bitsets import ItemBits, pad_itemsets
from fpc_core.patterns.mining import no_patterns
from fpc_core.patterns.pattern_set import Patterns
from fpc_core.settings.learning import Settings


def own_pattern(whole: LearningSet, settings: Settings, conditions: str | Iterable[str]) -> Patterns:
    """The one pattern of these conditions, over a table of just its items."""
    reader = ItemReader(whole.training(settings).vocabulary, whole.frame)
    items = read_conditions(conditions, reader)
    masks = (reader.passes(item)[None] for item in items)
    table = ItemBits.pack(masks, whole.labels, len(whole.classes), whole.weights)
    return no_patterns(table, items, whole.classes).of(pad_itemsets([range(len(items))]))
