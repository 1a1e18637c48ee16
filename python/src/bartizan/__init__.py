"""A client of Bartizan's HTTP service. The shapes of requests and replies are in `bartizan.types`."""

from bartizan._async_client import AsyncClient
from bartizan._client import Client
from bartizan._error import ServiceError
from bartizan._passage import passage
from bartizan._session import AsyncSession, Session

__all__ = ["AsyncClient", "AsyncSession", "Client", "ServiceError", "Session", "passage"]
