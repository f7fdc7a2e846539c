"""What a student is told of an exception: what happened, a detail and advice, on a line or more each."""

from types import TracebackType

from _matchbox.loader import Bundle

# What fits in a reply, with the rest.
_MAX_FRAMES = 5
_MAX_CHARS = 200
_RULE = "A strategy can compute, read the clock and print. It may not use files, sockets, threads or other programs."


class WrongAnswerError(Exception):
    """A method returned what it may not."""

    def __init__(self, answer: object, wanted: str) -> None:
        super().__init__(f"returned {repr(answer):.60}\n.\nIt must return {wanted}.")


def explain(error: BaseException, bundle: Bundle | None, quotes_source: bool) -> str:
    if isinstance(error, WrongAnswerError):
        return str(error)
    frames = _own_frames(error.__traceback__, bundle) if bundle else []
    place = f" at {frames[-1][0]}:{frames[-1][1]}" if frames else ""
    try:
        message = " ".join(str(error)[:_MAX_CHARS].split())
    except Exception:  # noqa: BLE001
        message = ""
    lines = [f"raised {type(error).__name__}", f"{place}: {message}" if message else f"{place}."]
    if bundle and frames and quotes_source:
        lines.append("Traceback (most recent call last):")
        for path, number, function in list(dict.fromkeys(reversed(frames)))[_MAX_FRAMES - 1 :: -1]:
            lines += [f'  File "{path}", line {number}, in {function}', f"    {bundle.line(path, number):.70}"]
    return "\n".join([*lines, _advice(error)])


def _own_frames(trace: TracebackType | None, bundle: Bundle) -> list[tuple[str, int, str]]:
    frames = []
    while trace:
        code = trace.tb_frame.f_code
        if code.co_filename in bundle.files:
            frames.append((code.co_filename, trace.tb_lineno, code.co_name))
        trace = trace.tb_next
    return frames


def _advice(error: BaseException) -> str:
    if isinstance(error, PermissionError):
        return _RULE + " Keep data in a .py file."
    if isinstance(error, ImportError):
        return "You can import matchbox, your own files, the standard library's computing modules, and numpy."
    if isinstance(error, RecursionError):
        return "Look for recursion that never ends."
    if isinstance(error, EOFError):
        return "Nobody is at the keyboard, so input() cannot be used."
    return "An exception forfeits the game. Handle that case instead, or test for it first."
