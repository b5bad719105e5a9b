"""Real bridge records: read PBN and LIN, referee them, and write them."""

from trickfold.records.findings import Finding, Kind, Notice
from trickfold.records.reading import read
from trickfold.records.record import Damaged, Denomination, Outcome, Record, Remark, Tag
from trickfold.records.refereeing import Report, referee
from trickfold.records.writing import Written, write

__all__ = [
    "Damaged",
    "Denomination",
    "Finding",
    "Kind",
    "Notice",
    "Outcome",
    "Record",
    "Remark",
    "Report",
    "Tag",
    "Written",
    "read",
    "referee",
    "write",
]
