"""What keeps programs and runs from earlier releases working."""
