"""The two ways in which a command ends without a result. A plugin's failure is data, never an exception."""


class UsageError(Exception):
    """The input is wrong. The message names the cause; the exit status is 2."""


class TroubleError(Exception):
    """This machine, the network or sixgate is at fault. The message has the remedy; the exit status is 3."""
