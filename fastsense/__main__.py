from fastsense.cli import main

main()
