"""Scripts in base R, with a package only for a method or a kind of file that needs one."""
