"""The embedded model: llama.cpp in this process, with weights from the Hugging Face hub."""
