"""Launch arguments for the stand-in LMS in its Canvas mode."""

ADMINISTRATOR = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator"
SECTION_RESTRICTED = "$Canvas.course.sectionRestricted"


def get_navigation(course="3"):
    """Return the arguments of a course navigation launch, whose resource link id is the context id."""
    return {"course": course, "link": course}


def set_link_parameters(item, **parameters):
    """Return `item` with `parameters` added to its custom parameters, as a teacher can do in Canvas."""
    return item | {"custom": item["custom"] | parameters}
