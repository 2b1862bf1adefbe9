from gamenight.app import main

if __name__ == "__main__":  # the bots' worker processes import this module too
    main()
