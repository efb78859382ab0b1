"""Results shaped for the browser: plain data that the scripts in assets/ draw. Nothing here imports Streamlit."""
