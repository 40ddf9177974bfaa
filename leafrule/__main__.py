from leafrule.cli.main import main

raise SystemExit(main())
