from django.urls import include, path

from crawl.views import check_health

handler500 = "crawl.views.handle_server_error"

urlpatterns = [
    path("health/", check_health, name="health"),
    path("jobs/", include("campaigns.views.jobs")),
    path("", include("campaigns.urls")),
]
