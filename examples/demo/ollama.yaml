# What `make demo` runs on Ollama.
concurrency: 1 # a CPU serves one request at a time; more would only queue
candidates:
  - model: smollm2-135M
    max_tokens: 350
    serve: &ollama
      command: [ollama, serve]
      env:
        OLLAMA_HOST: "127.0.0.1:{port}"
        OLLAMA_CONTEXT_LENGTH: 8192
  - model: smollm2-360M
    max_tokens: 350
    serve: *ollama
