"""Parquet files."""

import pandas as pd
import pyarrow as pa

from fpc_core.data.cells import Cells, from_arrow, unique_names
from fpc_core.data.limits import check_shape
from fpc_core.data.options import Options
from fpc_core.messages.errors import FPCError
from fpc_core.messages.notes import Note


def read_parquet(data: bytes, options: Options) -> Cells:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        stored = file.read()
        stored.validate(full=True)
        # pandas stores row labels that have no name as a column of its own making.
        kept = [at for at, name in enumerate(stored.column_names) if not name.startswith("__index_level_")]
        stored = stored.select(kept)
        columns = [from_arrow(column) for column in stored.columns]
        names = unique_names(stored.column_names, options.notes)
        metadata = stored.schema.pandas_metadata or {}
        categorical = {
            column["name"] for column in metadata.get("columns", []) if column["pandas_type"] == "categorical"
        }
        labels = list(metadata.get("index_columns", []))
    except FPCError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, OverflowError) as error:
        problem = f"The file cannot be read as Parquet ({error}). Export it again."
        raise FPCError(Note("not_a_table", problem)) from error
    if not stored.num_rows or not names:
        raise FPCError("The file has no rows of data.")
    types = {
        name: "category"
        for name, field in zip(names, stored.schema, strict=True)
        if pa.types.is_dictionary(field.type) or field.name in categorical
    }
    ignored = tuple(name for name, field in zip(names, stored.schema, strict=True) if field.name in labels)
    return Cells(pd.DataFrame(dict(zip(names, columns, strict=True))), types=types, ignored=ignored)
