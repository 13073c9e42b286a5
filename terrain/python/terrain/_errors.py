"""What a refusal raises. The message names the cause and the way out."""


class TerrainError(Exception):
    """Every refusal. By itself: data that is damaged, ambiguous, too large or in unfit units."""


class ArgumentError(TerrainError, ValueError):
    """A setting or an argument makes no sense."""


class FileError(TerrainError, OSError):
    """The system could not read or write a file."""


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument has the wrong type."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file or folder."""
