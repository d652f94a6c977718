"""PyIceberg's turn: it prints and extends a table of Serac's, and makes one of its own."""

import json
import sys
from datetime import datetime, timezone

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.transforms import IdentityTransform

name, settings, namespace = sys.argv[1], json.loads(sys.argv[2]), sys.argv[3]
catalog = load_catalog(name, **settings)

theirs = catalog.load_table((namespace, "from_serac"))
for row in sorted(theirs.scan(row_filter="id >= 2").to_arrow().to_pylist(), key=lambda r: r["id"]):
    print("row", row["id"], row["kind"], row["at"].isoformat(), row["tags"])

at = datetime(2026, 7, 15, tzinfo=timezone.utc)
rows = pa.Table.from_pylist(
    [{"id": 8, "kind": "py", "at": at, "tags": ["p"]}, {"id": 9, "kind": None, "at": at, "tags": []}],
    schema=theirs.schema().as_arrow(),
)
theirs.append(rows)

own = catalog.create_table((namespace, "from_python"), schema=theirs.schema())
with own.update_spec() as spec:
    spec.add_field("kind", IdentityTransform())
own.append(rows)
