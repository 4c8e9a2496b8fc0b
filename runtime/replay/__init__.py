"""Playing a recorded run again on some version, with its recorded results and no outside calls."""
