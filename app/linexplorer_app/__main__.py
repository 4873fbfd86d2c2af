from linexplorer_app.cli import main

raise SystemExit(main())
