// The server's queue of terms as it will be once the outbox has arrived, and the card on show.
