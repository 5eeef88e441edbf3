exec python3 agent.py
