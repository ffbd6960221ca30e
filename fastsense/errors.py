"""Every error that a user can cause. Each message names the cause and, where there is one, the cure."""


class FastsenseError(Exception):
    """The root of the errors that fastsense raises."""


class SettingsError(FastsenseError, ValueError):
    """An option is out of range, or does not fit the others."""


class InputError(FastsenseError, ValueError):
    """A text, corpus or benchmark cannot be read."""


class ModelError(FastsenseError):
    """A model cannot be loaded or saved, or does not hold what was asked of it."""


class TrainingError(FastsenseError):
    """Training could not produce a usable model."""


class ClusterError(FastsenseError):
    """A Dask cluster cannot be reached, or cannot do the work."""


class DownloadError(FastsenseError):
    """A data set could not be fetched, or is not what it should be."""


class NotFoundError(FastsenseError, KeyError):
    """A word or sense is not in the model."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would quote the message
