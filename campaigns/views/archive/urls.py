from django.urls import path

from campaigns.views.archive import views

campaign_urlpatterns = [
    path("campaign-file/", views.export_campaign, name="export_campaign"),
    path("duplicate/", views.duplicate_campaign, name="duplicate_campaign"),
]
urlpatterns = [
    path("import/", views.import_campaign, name="import_campaign"),
    path("import/result/", views.open_imported_campaign, name="open_imported_campaign"),
]
