# What `make demo` runs on llama.cpp. Paths start from this folder.
concurrency: 1 # a CPU serves one request at a time; more would only queue
candidates:
  - model: smollm2-135M
    max_tokens: 350
    serve: [llama-server, -m, ../../.cache/demo/smollm2-135M.gguf, --port, "{port}", -c, 8192, -np, 1, --offline]
  - model: smollm2-360M
    max_tokens: 350
    serve: [llama-server, -m, ../../.cache/demo/smollm2-360M.gguf, --port, "{port}", -c, 8192, -np, 1, --offline]
