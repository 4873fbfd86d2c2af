"""The menus and the toolbar, and the commands behind them.

What a command needs is imported when it is first run, so that it costs nothing at launch.
"""
