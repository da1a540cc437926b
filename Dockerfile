FROM python:3.15-slim AS build
WORKDIR /src
COPY . .
RUN pip install --no-cache-dir uv
RUN UV_PROJECT_ENVIRONMENT=/opt/crawl uv sync --python "$(command -v python)" --no-python-downloads --frozen --no-dev --no-editable --extra hosted

FROM python:3.15-slim
COPY --from=build /opt/crawl /opt/crawl
RUN install -d -m 700 -o 10001 -g 10001 /data
ENV PATH=/opt/crawl/bin:$PATH CRAWL_DATA=/data CRAWL_PUBLIC_URL=http://localhost:8420
USER 10001:10001
VOLUME /data
EXPOSE 8420
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8420/health/')"]
CMD ["crawl", "--host", "0.0.0.0", "--port", "8420"]
