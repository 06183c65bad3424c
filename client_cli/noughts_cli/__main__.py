from noughts_cli.main import main

main()
