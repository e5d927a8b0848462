"""The live narrator: one loop that joins the table to the speaker, the microphone and the pad."""
