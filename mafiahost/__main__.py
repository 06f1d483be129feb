from mafiahost.cli import main

main()
