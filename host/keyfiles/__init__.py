"""The files that users bring and take: keys, ciphertexts and secrets. No message quotes their contents."""
