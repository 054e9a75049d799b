"""A three-way merge of a student's notebook with a new version of its lesson."""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import chain

from nbformat import NotebookNode

from cbirlib.teaching.authoring.cells import compute_content_id, find_function_names
from cbirlib.teaching.checking.answers import find_answers, get_code_sources
from cbirlib.teaching.checking.recording import CHECKS_CELL_ID

MIN_SIMILARITY = 0.5
"""The fraction of tokens that two versions of one cell must share."""

type Cells = Sequence[NotebookNode]

_CONTENT_ID = re.compile(r"((?:code|markdown|raw)-[0-9a-f]{12})(-\d+)?")
_CONSTANT_NAME = re.compile(r"^([A-Z][A-Z_]+) *=", re.MULTILINE)


class MergeConflictError(ValueError):
    """An edit has no place in the new version."""


def select_base(current: Cells, candidates: Sequence[Cells]) -> Cells:
    """Return the version that the student's cells most probably started from."""
    ids, contents = set(map(_get_id, current)) - {None}, set(map(_get_content, current))

    def count_matches(base: Cells) -> int:
        return sum((_get_id(cell) in ids) + (_get_content(cell) in contents) for cell in base)

    base = max(candidates, key=count_matches)
    if not count_matches(base):
        raise MergeConflictError("it is not a copy of this lesson")
    return base


def is_up_to_date(current: Cells, base: Cells, new: Cells) -> bool:
    """Return whether `new` has nothing that the student's cells did not start with."""
    base_ids = set(map(_get_id, base))
    has_older_cells = any(_has_content_id(c) and _get_id(c) not in base_ids for c in current)
    return not has_older_cells and list(map(_get_content, base)) == list(map(_get_content, new))


def merge_notebooks(current: NotebookNode, base: Cells, new: NotebookNode) -> NotebookNode:
    """Return `new` with the edits and added cells of `current`, which started as `base`."""
    to_base = _match_cells(current.cells, base, [_get_id, _get_content, _get_defined_name])
    to_new = _match_cells(base, new.cells, [_get_content, _get_defined_name, _get_checks_id])
    _match_similar_cells(base, new.cells, to_new)
    merged = deepcopy(new.cells)
    before: dict[int, list[NotebookNode]] = defaultdict(list)
    after: dict[int, list[NotebookNode]] = defaultdict(list)
    anchor: int | None = -1  # the index in `new` of the last lesson cell, if it still exists
    unanchored: list[NotebookNode] = []
    for index, cell in enumerate(deepcopy(current.cells)):
        original = base[to_base[index]] if index in to_base else None
        if original is not None and to_base[index] in to_new:
            anchor = to_new[to_base[index]]
            merged[anchor] = _merge_cell(cell, original, merged[anchor], index)
            before[anchor], unanchored = unanchored, []
        elif _is_unedited(cell, original):
            anchor = None
        elif (original is not None or _has_content_id(cell)) and not _get_defined_name(cell):
            raise _make_conflict(cell, index, "is no longer in the lesson")
        else:
            if original is not None or _has_content_id(cell):
                cell.pop("id", None)  # it is the student's own cell from here on
            (unanchored if anchor is None else after[anchor]).append(cell)

    result = deepcopy(current)
    result.update(nbformat=new.nbformat, nbformat_minor=new.nbformat_minor, cells=list(after[-1]))
    for index, cell in enumerate(merged):
        result.cells += [*before[index], cell, *after[index]]
    result.cells += unanchored
    used_ids = set(map(_get_id, merged))
    for cell in chain(unanchored, *before.values(), *after.values()):
        if _get_id(cell) is None or cell.id in used_ids:
            cell.id = secrets.token_hex(4)
        used_ids.add(cell.id)
    _check_answers_kept(current, base, result)
    return result


def merge_lines(edited: str, base: str, new: str) -> str | None:
    """Apply the changes from `base` to both other texts, or return None if they overlap.

    Examples
    --------
    >>> merge_lines("n = 5\\nshow(n)", "n = 3\\nshow(n)", "n = 3\\nplot(n)")
    'n = 5\\nplot(n)'
    """
    base_lines = base.split("\n")
    changes = {
        (start, stop, tuple(lines[low:high]))
        for lines in (edited.split("\n"), new.split("\n"))
        for tag, start, stop, low, high in SequenceMatcher(None, base_lines, lines).get_opcodes()
        if tag != "equal"
    }
    result, position = [], 0
    for start, stop, replacement in sorted(changes):
        if start < position:
            return None
        result += [*base_lines[position:start], *replacement]
        position = stop
    return "\n".join(result + base_lines[position:])


def _merge_cell(
    cell: NotebookNode, original: NotebookNode, new: NotebookNode, index: int
) -> NotebookNode:
    if _get_content(cell) != _get_content(new):
        if _is_unedited(cell, original):
            return new
        # An answer stays whole: a renamed parameter merged into it would break it.
        if _get_content(original) != _get_content(new) and not _get_defined_name(original):
            source = merge_lines(cell.source, original.source, new.source)
            if source is None:
                raise _make_conflict(cell, index, "has changed on the same lines in the lesson")
            cell.source = source
    cell.id = new.id
    return cell


def _make_conflict(cell: NotebookNode, index: int, reason: str) -> MergeConflictError:
    first_line = cell.source.strip().partition("\n")[0][:40]
    return MergeConflictError(
        f'you edited cell {index + 1} ("{first_line}"), which {reason}. '
        "To get the update, move your edit to a new cell and delete that one"
    )


def _check_answers_kept(current: NotebookNode, base: Cells, merged: NotebookNode) -> None:
    """The last definition counts, so a change of order could replace an answer."""
    names = {name for cell in base for name in find_function_names(cell.source)}
    old, new = (find_answers(get_code_sources(item), names) for item in (current, merged))
    for name, answer in old.items():
        is_own = answer.node and not any(answer.source in cell.source for cell in base)
        if is_own and (name not in new or new[name].source != answer.source):
            raise MergeConflictError(f"another definition would replace your {name}")


def _match_cells(
    cells: Cells, others: Cells, keys: Sequence[Callable[[NotebookNode], Hashable]]
) -> dict[int, int]:
    """Return a one-to-one map of indices, pairing cells by each key function in turn."""
    matches: dict[int, int] = {}
    for get_key in keys:
        available = defaultdict(list)
        for index in sorted(set(range(len(others))) - set(matches.values())):
            available[get_key(others[index])].append(index)
        for index, cell in enumerate(cells):
            if index not in matches and (key := get_key(cell)) is not None and available[key]:
                matches[index] = available[key].pop(0)
    return matches


def _match_similar_cells(base: Cells, new: Cells, matches: dict[int, int]) -> None:
    """Add the most similar pairs of unmatched cells to `matches`."""

    def tokenise_unmatched(cells: Cells, matched: set[int]) -> dict[int, list[str]]:
        return {
            index: re.findall(r"\w+", cell.source)
            for index, cell in enumerate(cells)
            if index not in matched and not _get_defined_name(cell)
        }

    new_tokens = tokenise_unmatched(new, set(matches.values()))
    pairs = [
        (SequenceMatcher(None, tokens, new_tokens[j], autojunk=False).ratio(), i, j)
        for i, tokens in tokenise_unmatched(base, set(matches)).items()
        for j in new_tokens
        if base[i].cell_type == new[j].cell_type
    ]
    for similarity, i, j in sorted(pairs, key=lambda pair: -pair[0]):
        if similarity >= MIN_SIMILARITY and i not in matches and j not in matches.values():
            matches[i] = j


def _is_unedited(cell: NotebookNode, original: NotebookNode | None) -> bool:
    if original is not None:
        return _get_content(cell) == _get_content(original) or _get_checks_id(original) is not None
    return (_get_id(cell) or "").startswith(compute_content_id(cell))


def _has_content_id(cell: NotebookNode) -> bool:
    return _CONTENT_ID.fullmatch(_get_id(cell) or "") is not None


def _get_id(cell: NotebookNode) -> str | None:
    return cell.id if isinstance(cell.get("id"), str) else None


def _get_checks_id(cell: NotebookNode) -> str | None:
    return CHECKS_CELL_ID if _get_id(cell) == CHECKS_CELL_ID else None


def _get_content(cell: NotebookNode) -> tuple[str, str]:
    return cell.cell_type, cell.source.strip()


def _get_defined_name(cell: NotebookNode) -> str | None:
    """Return the last function that a code cell defines, or else a constant such as FINDINGS."""
    names = find_function_names(cell.source) or _CONSTANT_NAME.findall(cell.source)
    return names[-1] if names and cell.cell_type == "code" else None
