FROM python:3.13-slim
WORKDIR /src
COPY requirements.txt pyproject.toml README.md LICENSE ./
COPY server server
COPY client_cli client_cli
RUN pip install --no-cache-dir -r requirements.txt && pip install --no-cache-dir --no-deps .
RUN useradd --create-home noughts
USER noughts
WORKDIR /home/noughts
# A volume on this folder takes its owner from it.
RUN mkdir -p -m 700 .local/share/noughts
VOLUME /home/noughts/.local/share/noughts
EXPOSE 8765
HEALTHCHECK --interval=5s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8765/healthz')"]
CMD ["noughts", "serve", "--host", "0.0.0.0"]
