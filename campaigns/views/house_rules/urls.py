from django.urls import path

from campaigns.views.house_rules import views

campaign_urlpatterns = [
    path("rules/edit/", views.edit_ruleset, name="house_rules"),
    path("rules/preview/", views.preview_ruleset, name="preview_house_rules"),
    path("rules/export/", views.export_ruleset, name="export_house_rules"),
]
