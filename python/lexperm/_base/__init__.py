"""What every package needs: checks of arguments, wording, threads and progress."""
