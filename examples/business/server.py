"""Spoke's booking system, as an MCP server. Each episode starts it anew, so its data lives in memory.

The tools refuse what is impossible, but do not enforce the policy: that is the agent's job.
"""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

Bike = Literal["city", "cargo"]


@dataclass
class Customer:
    name: str
    member: bool
    bookings: list[str]


@dataclass
class Booking:
    bike: Bike
    day: date
    paid: int
    status: Literal["booked", "picked up", "cancelled"] = "booked"
    refunded: float = 0


@dataclass
class Shop:
    customers: dict[str, Customer]
    bookings: dict[str, Booking]


FLEET: dict[Bike, int] = {"city": 5, "cargo": 1}
shop = Shop(
    customers={
        "ada@example.com": Customer("Ada Okafor", member=False, bookings=["B1", "B2"]),
        "ben@example.com": Customer("Ben Lindqvist", member=True, bookings=["B3", "B4"]),
        "cleo@example.com": Customer("Cleo Marsh", member=False, bookings=["B5"]),
    },
    bookings={
        "B1": Booking("city", date(2026, 3, 3), paid=36),
        "B2": Booking("cargo", date(2026, 3, 7), paid=60),
        "B3": Booking("city", date(2026, 3, 3), paid=28),
        "B4": Booking("cargo", date(2026, 3, 8), paid=54),
        "B5": Booking("city", date(2026, 3, 2), paid=36, status="picked up"),
    },
)
server = MCPServer("spoke")


@server.tool()
def find_customer(email: str) -> Customer:
    """Look up a customer and the ids of their bookings."""
    if email.lower() not in shop.customers:
        raise ToolError(f"no customer has the address {email}")
    return shop.customers[email.lower()]


@server.tool()
def get_booking(booking_id: str) -> Booking:
    """Show a booking. Amounts are in euros."""
    if booking_id not in shop.bookings:
        raise ToolError(f"there is no booking {booking_id}")
    return shop.bookings[booking_id]


@server.tool()
def bikes_available(bike: Bike, day: date) -> int:
    """Count the bikes of a kind that are free on a day."""
    taken = [b for b in shop.bookings.values() if (b.bike, b.day) == (bike, day) and b.status != "cancelled"]
    return FLEET[bike] - len(taken)


@server.tool()
def move_booking(booking_id: str, day: date) -> Booking:
    """Move a booking to another day."""
    booking = get_booking(booking_id)
    if bikes_available(booking.bike, day) == 0:
        raise ToolError(f"no {booking.bike} bike is free on {day}")
    booking.day = day
    return booking


@server.tool()
def cancel_booking(booking_id: str, refund: float) -> Booking:
    """Cancel a booking and refund an amount in euros."""
    booking = get_booking(booking_id)
    if booking.status == "cancelled":
        raise ToolError(f"{booking_id} is cancelled already")
    if not 0 <= refund <= booking.paid:
        raise ToolError(f"the refund must be from 0 to {booking.paid}")
    booking.status, booking.refunded = "cancelled", refund
    return booking


@server.tool()
def snapshot() -> Shop:
    """Return all the data, for checks. The suite names this tool, so the agent is not offered it."""
    return shop


if __name__ == "__main__":
    server.run()
