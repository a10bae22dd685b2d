FROM python:3.14 AS build
COPY . /source
# Without the second index, torch brings several GB of CUDA libraries.
RUN python -m venv /opt/anaume && /opt/anaume/bin/pip install --no-cache-dir \
    --extra-index-url https://download.pytorch.org/whl/cpu --constraint /source/constraints.txt /source
RUN /source/deploy/install-gensim /opt/anaume/bin/python

FROM python:3.14-slim
COPY --from=build /opt/anaume /opt/anaume
RUN useradd --create-home anaume && install -d -o anaume -m 700 /data /cache
USER anaume
ENV PATH=/opt/anaume/bin:$PATH ANAUME_HOME=/data ANAUME_CACHE=/cache
VOLUME /data /cache
# A relative path, as in `backup anaume.zip`, must be writable and outlive the container.
WORKDIR /data
EXPOSE 8000
# The first start downloads the model and compiles the dictionaries.
HEALTHCHECK --start-period=15m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["anaume"]
# Set ANAUME_PUBLIC_URL, or the container's output has the sign-in link.
CMD ["serve", "--host", "0.0.0.0"]
