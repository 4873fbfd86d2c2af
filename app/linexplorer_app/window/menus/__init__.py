"""The menus and the toolbar, and the commands behind them."""
