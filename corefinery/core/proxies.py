"""A proxy is on another machine, and cannot reach the servers that a run starts on this one."""

import os
from urllib.request import getproxies

_LOOPBACK = ("127.0.0.1", "localhost")


def bypass_proxy_for_loopback() -> None:
    proxies = getproxies()
    exempt = proxies.pop("no", "")
    if proxies and exempt != "*":
        hosts = dict.fromkeys(filter(None, (*exempt.split(","), *_LOOPBACK)))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)
