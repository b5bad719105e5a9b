"""Parses the file names in each course platform's bulk download."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product, takewhile
from math import log
from statistics import median_low


@dataclass(frozen=True)
class UploadMetadata:
    """The fields parsed from a platform's file name. A field that the name lacks is empty."""

    platform: str
    name: str = ""
    id: str = ""
    late: str = ""
    attempt: str = ""
    """A later attempt supersedes the earlier ones."""
    upload: str = ""
    """The upload ID. A later upload has a higher ID."""
    file: str = ""
    """The file name that the student chose."""
    warning: str = ""
    """Describes the part of the name that could not be parsed."""


type MetadataByName = Mapping[str, UploadMetadata]
"""Keyed by the names of a download's top-level entries."""


def _keep_metadata(metadata_by_name: MetadataByName, exercise_name: str) -> MetadataByName:
    return metadata_by_name


@dataclass(frozen=True)
class Platform:
    """A course platform's file naming convention."""

    name: str
    patterns: tuple[str, ...]
    """Regular expressions whose named groups are fields of `UploadMetadata`."""
    disambiguate: Callable[[MetadataByName, str], MetadataByName] = _keep_metadata
    """Resolves ambiguous names, given all the download's metadata and the exercise name."""
    has_distinctive_names: bool = True
    hint_pattern: str = ""
    """Matches part of a name, to recognize this platform even if the name cannot be parsed."""
    index_file: str = ""
    """A file that the download must contain, since it identifies the students."""
    parse_index: Callable[[str], MetadataByName] = lambda text: {}

    def parse_name(self, name: str) -> UploadMetadata | None:
        for pattern in self.patterns:
            if match := re.fullmatch(pattern, name, re.DOTALL):
                return UploadMetadata(self.name, **match.groupdict(default=""))
        return None

    def parse_names(self, names: Collection[str], exercise_name: str) -> MetadataByName:
        """Return the metadata of each of `names` that follows this platform's convention."""
        if self.index_file and self.index_file not in names:
            return {}
        parsed = {name: metadata for name in names if (metadata := self.parse_name(name))}
        return self.disambiguate(parsed, exercise_name) if parsed else {}


def _strip_common_name_prefix(
    metadata_by_name: MetadataByName, exercise_name: str
) -> MetadataByName:
    """Remove the assignment name, which may contain `_`, from the start of Blackboard's names."""
    columns = zip(
        *(metadata.name.split("_")[:-1] for metadata in metadata_by_name.values()), strict=False
    )
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    start = sum(len(words[0]) + 1 for words in shared)
    return {
        name: replace(metadata, name=metadata.name[start:])
        for name, metadata in metadata_by_name.items()
    }


def _rejoin_autolab_file_names(
    metadata_by_name: MetadataByName, exercise_name: str
) -> MetadataByName:
    """Rejoin file names that Autolab split by inserting the email before the last two words.

    `1_my_ann@b.edu_first_lab.py` belongs to ann if `exercise_name` is `my_first_lab`, and otherwise
    to my_ann.
    """
    prefix = "".join(f"{word}_" for word in exercise_name.lower().split("_")[:-2])

    def restore_prefix(name: str, metadata: UploadMetadata) -> UploadMetadata:
        is_split = name[0].isdigit() and metadata.name.lower().startswith(prefix)
        if not (is_split and (prefix + metadata.file.lower()).startswith(exercise_name.lower())):
            return metadata
        return replace(metadata, name=metadata.name[len(prefix) :], file=prefix + metadata.file)

    return {name: restore_prefix(name, metadata) for name, metadata in metadata_by_name.items()}


_DATE_FORMATS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y")


def _normalize_timestamps(metadata_by_name: MetadataByName, exercise_name: str) -> MetadataByName:
    """Make attempt times sortable. Brightspace formats them by user preference."""

    def normalize_attempt(metadata: UploadMetadata) -> UploadMetadata:
        if time := _parse_timestamp(metadata.attempt):
            return replace(metadata, attempt=f"{time:%Y-%m-%d-%H-%M}")
        warning = (
            f"the date {metadata.attempt} cannot be read, so we do not know which attempt is last"
        )
        return replace(metadata, attempt="", warning=warning)

    return {name: normalize_attempt(metadata) for name, metadata in metadata_by_name.items()}


def _parse_timestamp(text: str) -> datetime | None:
    """Return the date and time in `text`, or `None` if it matches no known format.

    >>> print(_parse_timestamp("Oct 9, 2025 122 PM"))
    2025-10-09 13:22:00
    >>> print(_parse_timestamp("09 October 2025 2210"))
    2025-10-09 22:10:00
    """
    normalized = re.sub(r"[,.]", "", text).replace("Sept ", "Sep ")
    with_colon = re.sub(r"[:_]?(\d\d(?:\s[AP]M)?)$", r":\1", normalized, flags=re.IGNORECASE)
    for date_format, time_format in product(_DATE_FORMATS, ("%I:%M %p", "%H:%M")):
        with suppress(ValueError):
            return datetime.strptime(with_colon, f"{date_format} {time_format}")
    return None


def _add_default_owner_warning(
    metadata_by_name: MetadataByName, exercise_name: str
) -> MetadataByName:
    """Add a warning to every entry. The index file later overrides the entries that it lists."""
    warning = "Gradescope's file does not say whose it is"
    return {name: replace(metadata, warning=warning) for name, metadata in metadata_by_name.items()}


def _parse_gradescope_index(index_text: str) -> MetadataByName:
    """Return the submitters of each directory. Raise `ValueError` if `index_text` is malformed."""
    import yaml  # slow to load, and most downloads are not Gradescope's

    def build_metadata(submitters: list[dict[str, str]]) -> UploadMetadata:
        names = " & ".join(submitter.get(":name", "") for submitter in submitters)
        ids = " & ".join(
            submitter.get(":sid") or submitter.get(":email", "") for submitter in submitters
        )
        return UploadMetadata("Gradescope", names, ids)

    string_loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        entries = yaml.load(index_text, string_loader)
        return {
            directory: build_metadata(entry[":submitters"]) for directory, entry in entries.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        reason = "it does not list the submitters as Gradescope does; export the submissions again"
        raise ValueError(reason) from error


_CANVAS_FILE = r"(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?:link|text)\.html)"
_AFTER_CANVAS_NAME = r"_(?P<late>(?i:late)_)?(?P<id>\d{1,20})_" + _CANVAS_FILE


def _disambiguate_canvas_names(
    metadata_by_name: MetadataByName, exercise_name: str
) -> MetadataByName:
    """Select the parse of each name whose IDs are closest in magnitude to the median IDs.

    A group name may end in a number and a file name may begin with one, so `team_1_123_501_lab.py`
    has two parses.
    """
    parses = {
        name: list(_enumerate_canvas_parses(name)) or [metadata]
        for name, metadata in metadata_by_name.items()
    }
    guesses = [_guess_canvas_parse(candidates) for candidates in parses.values()]
    median_user_magnitude = median_low(_compute_log_magnitude(guess.id) for guess in guesses)
    median_upload_magnitude = median_low(
        [_compute_log_magnitude(guess.upload) for guess in guesses if guess.upload] or [0]
    )

    def compute_deviation(metadata: UploadMetadata) -> float:
        upload_deviation = (
            abs(_compute_log_magnitude(metadata.upload) - median_upload_magnitude)
            if metadata.upload
            else 0
        )
        return abs(_compute_log_magnitude(metadata.id) - median_user_magnitude) + upload_deviation

    return {name: min(candidates, key=compute_deviation) for name, candidates in parses.items()}


def _enumerate_canvas_parses(name: str) -> Iterator[UploadMetadata]:
    suffix_pattern = re.compile(_AFTER_CANVAS_NAME, re.DOTALL)
    for separator in re.finditer("(?i)(?<!_late)_", name):
        if match := suffix_pattern.fullmatch(name, separator.start()):
            yield UploadMetadata(
                "Canvas", name=name[: separator.start()], **match.groupdict(default="")
            )


def _guess_canvas_parse(parses: list[UploadMetadata]) -> UploadMetadata:
    """Return the first of `parses` with a long ID, or else the first. A group number is short."""
    return next((metadata for metadata in parses if len(metadata.id) > 2), parses[0])


def _compute_log_magnitude(number: str) -> float:
    return log(int(number) + 1)


_TIMESTAMP = r"(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*"
"""Matches any field that contains a year."""
MOODLE = Platform(
    "Moodle",
    (r"(?P<name>.+?)_(?:(?P<id>\d*)_)?assignsubmission_[a-zA-Z0-9]+(?:_(?P<file>.*))?",),
    hint_pattern=r"(?i)assignsubmission",
)
BLACKBOARD = Platform(
    "Blackboard",
    (r"(?P<name>.+?_.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",),
    disambiguate=_strip_common_name_prefix,
    hint_pattern=r"_\d{4}(?:-\d\d){5}",
)
AUTOLAB = Platform(
    "Autolab",
    (
        r"(?P<attempt>\d{1,9})_(?P<name>[^@]+@[^_@]+)_(?P<file>[^_]+_[^_]+)",
        r"(?P<name>[^@]+@[^_@]+)_(?P<attempt>\d{1,9})_(?P<file>.+)",
    ),
    disambiguate=_rejoin_autolab_file_names,
)
BRIGHTSPACE = Platform(
    "Brightspace",
    (rf"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<attempt>{_TIMESTAMP})(?: - (?P<file>.+))?",),
    hint_pattern=r"^\d+-\d+ - ",
    disambiguate=_normalize_timestamps,
)
GRADESCOPE = Platform(
    "Gradescope",
    (r"(?P<name>submission_\d+)",),
    disambiguate=_add_default_owner_warning,
    hint_pattern=r"^submission_\d+$",
    index_file="submission_metadata.yml",
    parse_index=_parse_gradescope_index,
)
ANONYMOUS_CANVAS = Platform(
    "anonymous Canvas",
    (r"(?P<late>(?i:late)_)?(?P<name>anon)_(?P<id>[a-zA-Z0-9]{5})_" + _CANVAS_FILE,),
)
CANVAS = Platform(
    "Canvas",
    (r"(?P<name>.*?)" + _AFTER_CANVAS_NAME,),
    disambiguate=_disambiguate_canvas_names,
    has_distinctive_names=False,  # a directory named cs_101_1_ann matches too
)
PLATFORMS = (MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE, AUTOLAB, ANONYMOUS_CANVAS, CANVAS)
